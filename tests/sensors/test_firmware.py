import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from sleeves import changed, fitted, worn

from sinewy import adapt_sleeve, export_sleeve, run_sleeve

WRAPPER = """
#include "sleeve.h"
float step(const float *readings) { static sleeve_state state; return sleeve_update(&state, readings); }
"""
MAIN = """
#include <stdio.h>
float step(const float *readings);
int main(void) {
    float readings[6];
    while (fread(readings, sizeof readings, 1, stdin)) printf("%f\\n", step(readings));
}
"""


@pytest.mark.skipif(not (shutil.which("cc") and shutil.which("size")), reason="needs a C compiler")
def test_the_header_compiles_fits_in_flash_and_matches_python(tmp_path):
    log = changed(worn(turn=25, drift=30), "r5", np.nan)
    sleeve = adapt_sleeve(fitted(), log)
    assert sleeve.summary["verdict"] == "applied"
    export_sleeve(replace(sleeve, channels=("*/ oops \\", *sleeve.channels[1:])), tmp_path / "sleeve.h")
    (tmp_path / "wrapper.c").write_text(WRAPPER)
    (tmp_path / "main.c").write_text(MAIN)

    def run(command, sent=None):
        return subprocess.run(
            command.split(), cwd=tmp_path, input=sent, check=True, capture_output=True
        ).stdout

    run("cc -std=c99 -Os -Wall -Wextra -Werror -pedantic -ffreestanding -nostdinc -c wrapper.c")
    assert sum(map(int, run("size wrapper.o").splitlines()[1].split()[:2])) < 32 * 1024
    run("cc main.c wrapper.o -o sleeve")
    angles = np.array(run("./sleeve", log.values[:, :6].astype(np.float32).tobytes()).split(), float)
    assert np.abs(angles[4:] - run_sleeve(sleeve, log, adapt=False)["angle"][:-4]).max() < 0.1
