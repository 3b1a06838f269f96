sum += 1;
