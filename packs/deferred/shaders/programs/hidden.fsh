/* RENDERTARGETS: 0 */

void main() {
    discard;
}
