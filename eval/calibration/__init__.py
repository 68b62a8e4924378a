"""How calibration and item analysis compare with reference fits, simulated truth and other packages."""
