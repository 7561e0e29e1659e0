// Enough of GLSL in CUDA C++ for the stepping shaders to compile as they stand.
typedef unsigned uint;

template <class T> struct Vec2 {
    T x, y;
    Vec2() = default;
    explicit Vec2(T all) : x(all), y(all) {}
    constexpr Vec2(T x, T y) : x(x), y(y) {}
    template <class U> explicit Vec2(Vec2<U> other) : x(other.x), y(other.y) {}
    T &operator[](int i) { return i == 0 ? x : y; }
};

template <class T> struct Vec4 {
    T x, y, z, w;
    Vec4() = default;
    explicit Vec4(T all) : x(all), y(all), z(all), w(all) {}
    Vec4(T x, T y, T z, T w) : x(x), y(y), z(z), w(w) {}
    Vec4(Vec2<T> a, Vec2<T> b) : x(a.x), y(a.y), z(b.x), w(b.y) {}
    template <class U> explicit Vec4(Vec4<U> other) : x(other.x), y(other.y), z(other.z), w(other.w) {}
    T &operator[](int i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
    Vec2<T> xy() { return {x, y}; }
    Vec2<T> zw() { return {z, w}; }
};

#define WITH_SCALAR(Vec, op) \
    template <class T, class S> Vec<T> operator op(Vec<T> a, S b) { return a op Vec<T>(T(b)); } \
    template <class T, class S> void operator op##=(Vec<T> &a, S b) { a = a op b; }
#define OPERATOR(op) \
    template <class T> Vec2<T> operator op(Vec2<T> a, Vec2<T> b) { return {T(a.x op b.x), T(a.y op b.y)}; } \
    template <class T> Vec4<T> operator op(Vec4<T> a, Vec4<T> b) { \
        return {T(a.x op b.x), T(a.y op b.y), T(a.z op b.z), T(a.w op b.w)}; \
    } \
    WITH_SCALAR(Vec2, op) WITH_SCALAR(Vec4, op)
OPERATOR(+) OPERATOR(-) OPERATOR(*) OPERATOR(/) OPERATOR(%) OPERATOR(&) OPERATOR(|) OPERATOR(^) OPERATOR(<<) OPERATOR(>>)

typedef Vec2<int> ivec2;
typedef Vec4<int> ivec4;
typedef Vec2<uint> uvec2;
typedef Vec4<uint> uvec4;
typedef Vec2<float> vec2;

uvec4 operator~(uvec4 a) { return a ^ ~0u; }
vec2 operator/(float a, vec2 b) { return vec2(a) / b; }
ivec2 lessThan(ivec2 a, ivec2 b) { return {a.x < b.x, a.y < b.y}; }
int clamp(int value, int low, int high) { return min(max(value, low), high); }
ivec4 lessThan(ivec4 a, ivec4 b) { return {a.x < b.x, a.y < b.y, a.z < b.z, a.w < b.w}; }

struct usampler2D { unsigned long long handle; vec2 size; };
struct isampler2D { unsigned long long handle; };
struct uimage2D { unsigned long long handle; };

vec2 textureSize(usampler2D texture, int) { return texture.size; }

uvec4 textureLod(usampler2D texture, vec2 at, float) {
    uint4 texel = tex2D<uint4>(texture.handle, at.x, at.y);
    return {texel.x, texel.y, texel.z, texel.w};
}

ivec4 texelFetch(isampler2D texture, ivec2 at, int) {
    int4 texel = tex2D<int4>(texture.handle, at.x, at.y);
    return {texel.x, texel.y, texel.z, texel.w};
}

void imageStore(uimage2D image, ivec2 at, uvec4 texel) {
    surf2Dwrite(make_uint4(texel.x, texel.y, texel.z, texel.w), image.handle, at.x * 16, at.y);
}
