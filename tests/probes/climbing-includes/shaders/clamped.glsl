const int clamped = 2;
