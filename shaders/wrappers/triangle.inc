// One triangle that covers the viewport.
void main() {
    gl_Position = vec4(VERTEX == 1 ? 3.0 : -1.0, VERTEX == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
