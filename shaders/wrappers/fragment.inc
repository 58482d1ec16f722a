layout(location = 0) out vec4 fragmentColour;

void main() {
    fragmentColour = shade((gl_FragCoord.xy - origin.xy) * origin.zw);
}
