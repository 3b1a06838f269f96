// A function ahead of all declarations once broke them (IrisShaders/Iris#2247).
float twice(float x) { return 2.0 * x; }
