const int three = 3;
