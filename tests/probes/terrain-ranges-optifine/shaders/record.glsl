// What geometry programs tell the final pass: a check that failed, and the cases that were met.
layout(std430, binding = 0) buffer Record { int fault; int seen[31]; };
