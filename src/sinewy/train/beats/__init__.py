"""Video2Rhythm: data, network, training and cross-validation."""
