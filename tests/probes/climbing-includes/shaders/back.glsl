const int back = 1;
