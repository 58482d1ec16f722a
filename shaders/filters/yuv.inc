// BT.601 brightness and colour differences, in whole levels rounded toward zero.
ivec3 toYuv(ivec3 levels) {
    // Whole numbers this small are exact in floating point, which GPUs are quicker at.
    const mat3 THOUSANDTHS = mat3(299, -169, 500, 587, -331, -419, 114, 500, -81);
    vec3 yuv = THOUSANDTHS * vec3(levels);
    return ivec3(yuv * 0.0010000005);  // a hair more, so that whole thousands do not fall short
}
