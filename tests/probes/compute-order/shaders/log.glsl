layout(std430, binding = 0) buffer Log { int count; int steps[63]; };

void append(int number) {
    steps[count++] = number;
}
