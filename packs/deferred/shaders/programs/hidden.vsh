// Moves the game's sky outside the clip volume. deferred2 draws the sky wherever the depth is 1.

void main() {
    gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
