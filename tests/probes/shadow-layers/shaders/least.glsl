float least(sampler2D map) {
    float found = 1.0;
    for (int i = 0; i < 64 * 64; i++) found = min(found, texelFetch(map, ivec2(i % 64, i / 64), 0).r);
    return found;
}
