from sinewy.cli.main import main

main()
