const int two = 2;
