const int one = 1;
