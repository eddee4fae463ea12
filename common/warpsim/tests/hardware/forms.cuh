// Every form of instruction that the simulator runs, for instructions.cu.
//
// FORM(result, text) is exact. ESTIMATE(result, text, relative, absolute) may differ from the
// card's by so much: twice the PTX manual's bound would be allowed, since both sides may err.
// Operands: integers a, b, c and floats x, y, z of each width; counts n and m, from 0 to 71;
// predicates p and q. The result is d16, d32, d64 or the predicate r.
// clang-format off
#define TWO(op, t, w) FORM(d##w, op "." #t #w " d" #w ", a" #w ", b" #w ";")
#define THREE(op, t, w) FORM(d##w, op "." #t #w " d" #w ", a" #w ", b" #w ", c" #w ";")
#define ONE(op, t, w) FORM(d##w, op "." #t #w " d" #w ", a" #w ";")
#define COMPARE(how, t, w) FORM(r, "setp." how "." #t #w " r, a" #w ", b" #w ";")
#define INTEGER(t, w) \
    TWO("add", t, w) TWO("sub", t, w) TWO("mul.lo", t, w) TWO("mul.hi", t, w) TWO("div", t, w) \
    TWO("rem", t, w) TWO("min", t, w) TWO("max", t, w) THREE("mad.lo", t, w) THREE("mad.hi", t, w) \
    THREE("sad", t, w) FORM(d##w, "shr." #t #w " d" #w ", a" #w ", n;") \
    COMPARE("eq", t, w) COMPARE("ne", t, w) COMPARE("lt", t, w) COMPARE("le", t, w) \
    COMPARE("gt", t, w) COMPARE("ge", t, w) \
    FORM(d32, "set.lt.u32." #t #w " d32, a" #w ", b" #w ";") \
    FORM(d##w, "selp." #t #w " d" #w ", a" #w ", b" #w ", p;")
#define WIDTH(w) \
    INTEGER(u, w) INTEGER(s, w) ONE("abs", s, w) ONE("neg", s, w) ONE("not", b, w) ONE("cnot", b, w) \
    ONE("mov", b, w) TWO("and", b, w) TWO("or", b, w) TWO("xor", b, w) COMPARE("eq", b, w) \
    COMPARE("lo", u, w) COMPARE("ls", u, w) COMPARE("hi", u, w) COMPARE("hs", u, w) \
    FORM(d##w, "shl.b" #w " d" #w ", a" #w ", n;") FORM(d##w, "shl.b" #w " d" #w ", a" #w ", b32;") \
    FORM(d##w, "shr.b" #w " d" #w ", a" #w ", b32;") FORM(d##w, "shr.s" #w " d" #w ", a" #w ", b32;") \
    FORM(d##w, "slct.b" #w ".s32 d" #w ", a" #w ", b" #w ", c32;") \
    FORM(d##w, "slct.b" #w ".f32 d" #w ", a" #w ", b" #w ", x32;")
WIDTH(16) WIDTH(32) WIDTH(64)

#define WIDE(t) \
    FORM(d32, "mul.wide." #t "16 d32, a16, b16;") FORM(d64, "mul.wide." #t "32 d64, a32, b32;") \
    FORM(d32, "mad.wide." #t "16 d32, a16, b16, c32;") FORM(d64, "mad.wide." #t "32 d64, a32, b32, c64;") \
    TWO("mul24.lo", t, 32) TWO("mul24.hi", t, 32) THREE("mad24.lo", t, 32) THREE("mad24.hi", t, 32) \
    THREE("dp4a.u32", t, 32) THREE("dp4a.s32", t, 32) THREE("dp2a.lo.u32", t, 32) THREE("dp2a.hi.s32", t, 32) \
    FORM(d32, "szext.clamp." #t "32 d32, a32, n;") FORM(d32, "szext.wrap." #t "32 d32, a32, n;")
WIDE(u) WIDE(s)
TWO("add.sat", s, 32) TWO("sub.sat", s, 32) THREE("mad.hi.sat", s, 32) THREE("mad24.hi.sat", s, 32)

#define CARRY(w, first, second) \
    FORM(d##w, first ".u" #w " d" #w ", a" #w ", b" #w "; " second ".cc.u" #w " d" #w ", d" #w ", c" #w "; " \
               second ".u" #w " d" #w ", d" #w ", 0;")
#define FIELDS(t, w) \
    FORM(d32, "bfind." #t #w " d32, a" #w ";") FORM(d32, "bfind.shiftamt." #t #w " d32, a" #w ";") \
    FORM(d##w, "bfe." #t #w " d" #w ", a" #w ", n, m;") \
    FORM(d##w, "mad.lo.cc." #t #w " d" #w ", a" #w ", b" #w ", c" #w "; madc.hi.cc." #t #w " d" #w ", a" #w ", b" #w ", d" #w "; " \
               "madc.lo." #t #w " d" #w ", a" #w ", c" #w ", d" #w ";")
#define BITS(w) \
    FIELDS(u, w) FIELDS(s, w) CARRY(w, "add.cc", "addc") CARRY(w, "sub.cc", "subc") ONE("brev", b, w) \
    FORM(d32, "popc.b" #w " d32, a" #w ";") FORM(d32, "clz.b" #w " d32, a" #w ";") \
    FORM(d##w, "bfi.b" #w " d" #w ", a" #w ", b" #w ", n, m;")
BITS(32) BITS(64)
#define PERMUTE(mode) FORM(d32, "prmt.b32" mode " d32, a32, b32, c32;")
PERMUTE("") PERMUTE(".f4e") PERMUTE(".b4e") PERMUTE(".rc8") PERMUTE(".ecl") PERMUTE(".ecr") PERMUTE(".rc16")
#define LIMITED(how) \
    FORM(d32, "shf.l." how ".b32 d32, a32, b32, n;") FORM(d32, "shf.r." how ".b32 d32, a32, b32, n;") \
    FORM(d32, "bmsk." how ".b32 d32, n, m;")
LIMITED("clamp") LIMITED("wrap")
FORM(d32, "lop3.b32 d32, a32, b32, c32, 0x96;") FORM(d32, "lop3.b32 d32, a32, b32, c32, 0x1a;")
FORM(d32, "and.b32 t, n, 31; sub.s32 d32, m, 36; div.s32 d32, d32, 4; fns.b32 d32, a32, t, d32;")
FORM(d64, "mov.b64 d64, {a32, b32};") FORM(d32, "mov.b32 d32, {a16, b16};")
FORM(d64, "mov.b64 d64, {a16, b16, c16, a16};") FORM(d32, "mov.b64 {_, d32}, a64;")
FORM(d16, "mov.b32 {d16, _}, a32;") FORM(d16, "mov.b64 {_, _, d16, _}, a64;")
FORM(r, "and.pred r, p, q;") FORM(r, "or.pred r, p, q;") FORM(r, "xor.pred r, p, q;") FORM(r, "not.pred r, p;")
FORM(r, "mov.pred r, 1;") FORM(r, "setp.lt.and.s32 r, a32, b32, p;") FORM(r, "setp.lt.or.s32 r, a32, b32, !p;")
FORM(r, "setp.lt.xor.s32 s|r, a32, b32, p;") FORM(d32, "set.gt.and.f32.f32 d32, x32, y32, q; add.f32 d32, d32, z32;")
FORM(d32, "mov.b32 d32, a32; @p add.s32 d32, b32, 1; @!q sub.s32 d32, d32, -7;")

#define REAL1(op, w) FORM(d##w, op ".f" #w " d" #w ", x" #w ";")
#define REAL2(op, w) FORM(d##w, op ".f" #w " d" #w ", x" #w ", y" #w ";")
#define REAL3(op, w) FORM(d##w, op ".f" #w " d" #w ", x" #w ", y" #w ", z" #w ";")
#define ARITHMETIC(how, w) REAL2("add" how, w) REAL2("sub" how, w) REAL2("mul" how, w) REAL3("fma" how, w)
#define ROUNDED(how, w) ARITHMETIC(how, w) REAL2("div" how, w) REAL1("rcp" how, w) REAL1("sqrt" how, w)
#define ORDER(how, w) FORM(r, "setp." how ".f" #w " r, x" #w ", y" #w ";")
#define TEST(what, w) FORM(r, "testp." what ".f" #w " r, x" #w ";")
#define REAL(w) \
    ROUNDED(".rn", w) ROUNDED(".rz", w) ROUNDED(".rm", w) ROUNDED(".rp", w) REAL3("mad.rn", w) \
    REAL2("add", w) REAL2("min", w) REAL2("max", w) REAL2("copysign", w) REAL1("abs", w) REAL1("neg", w) \
    ORDER("eq", w) ORDER("ne", w) ORDER("lt", w) ORDER("le", w) ORDER("gt", w) ORDER("ge", w) ORDER("num", w) \
    ORDER("equ", w) ORDER("neu", w) ORDER("ltu", w) ORDER("leu", w) ORDER("gtu", w) ORDER("geu", w) ORDER("nan", w) \
    TEST("finite", w) TEST("infinite", w) TEST("number", w) TEST("notanumber", w) TEST("normal", w) TEST("subnormal", w)
REAL(32) REAL(64)
ROUNDED(".rn.ftz", 32) ROUNDED(".rz.ftz", 32) ARITHMETIC(".rn.sat", 32) ARITHMETIC(".rm.ftz.sat", 32)
REAL2("min.ftz", 32) REAL2("max.ftz", 32) REAL1("abs.ftz", 32) REAL1("neg.ftz", 32) ORDER("lt.ftz", 32) ORDER("eq.ftz", 32)

#define FROM_INTEGER(to, result, how) \
    FORM(result, "cvt" how "." to ".u8 " #result ", a16;") FORM(result, "cvt" how "." to ".s8 " #result ", a32;") \
    FORM(result, "cvt" how "." to ".u16 " #result ", a16;") FORM(result, "cvt" how "." to ".s16 " #result ", a16;") \
    FORM(result, "cvt" how "." to ".u32 " #result ", a32;") FORM(result, "cvt" how "." to ".s32 " #result ", a32;") \
    FORM(result, "cvt" how "." to ".u64 " #result ", a64;") FORM(result, "cvt" how "." to ".s64 " #result ", a64;")
#define FROM_REAL(to, result, how) \
    FORM(result, "cvt" how "." to ".f32 " #result ", x32;") FORM(result, "cvt" how "." to ".f64 " #result ", x64;")
#define TO_INTEGER(to, result) \
    FROM_INTEGER(to, result, "") FROM_REAL(to, result, ".rni") FROM_REAL(to, result, ".rzi") \
    FROM_REAL(to, result, ".rmi") FROM_REAL(to, result, ".rpi")
TO_INTEGER("u8", d16) TO_INTEGER("s8", d32) TO_INTEGER("u16", d16) TO_INTEGER("s16", d16)
TO_INTEGER("u32", d32) TO_INTEGER("s32", d32) TO_INTEGER("u64", d64) TO_INTEGER("s64", d64)
#define TO_REAL(how) \
    FROM_INTEGER("f32", d32, how) FROM_INTEGER("f64", d64, how) FORM(d32, "cvt" how ".f32.f64 d32, x64;") \
    FORM(d32, "cvt" how "i.f32.f32 d32, x32;") FORM(d64, "cvt" how "i.f64.f64 d64, x64;")
TO_REAL(".rn") TO_REAL(".rz") TO_REAL(".rm") TO_REAL(".rp")
FORM(d64, "cvt.f64.f32 d64, x32;") FORM(d64, "cvt.ftz.f64.f32 d64, x32;") FORM(d32, "cvt.rn.ftz.f32.f64 d32, x64;")
FORM(d32, "cvt.sat.f32.f32 d32, x32;") FORM(d64, "cvt.sat.f64.f64 d64, x64;") FORM(d32, "cvt.ftz.f32.f32 d32, x32;")
FORM(d32, "cvt.rpi.ftz.s32.f32 d32, x32;") FORM(d32, "cvt.sat.u8.s32 d32, a32;") FORM(d32, "cvt.sat.s8.u32 d32, a32;")
FORM(d16, "cvt.sat.s16.s64 d16, a64;") FORM(d32, "cvt.sat.u32.s32 d32, a32;") FORM(d32, "cvt.sat.s32.u64 d32, a64;")
FORM(d64, "cvt.sat.u64.s32 d64, a32;") FORM(d64, "cvt.sat.s64.u64 d64, a64;")

// Memory. Each thread has 16 bytes of its own at `global`, `shared` and `local`.
#define SMALL(space, t, result) \
    FORM(result, "st." space ".b64 [" space "], a64; st." space "." t " [" space "+4], b64; ld." space "." t " " #result ", [" space "+4];")
#define SPACE(space) \
    SMALL(space, "u8", d16) SMALL(space, "s8", d32) SMALL(space, "u16", d32) SMALL(space, "s16", d64) \
    SMALL(space, "u32", d64) SMALL(space, "s32", d64) \
    FORM(d64, "st." space ".v4.b32 [" space "], {a32, b32, c32, n}; ld." space ".v2.b64 {_, d64}, [" space "];") \
    FORM(d32, "st." space ".v4.u8 [" space "], {a16, b16, c16, a16}; ld." space ".v2.s16 {t, d32}, [" space "];") \
    FORM(d32, "st." space ".b32 [" space "], a32; cvta." space ".u64 d64, " space "; ld.u32 d32, [d64];") \
    FORM(r, "cvta." space ".u64 d64, " space "; isspacep.shared r, d64;")
SPACE("global") SPACE("shared") SPACE("local")
#define UPDATE(space, op, w, old, operands) \
    FORM(d##w, "st." space ".b" #w " [" space "], " old #w "; atom." space "." op #w " d" #w ", [" space "], " operands ";" \
               "ld.volatile." space ".b" #w " e" #w ", [" space "]; mad.lo.u" #w " d" #w ", d" #w ", 2, e" #w ";")
#define ATOMICS(space, w) \
    UPDATE(space, "add.u", w, "a", "b" #w) UPDATE(space, "min.u", w, "a", "b" #w) UPDATE(space, "max.u", w, "a", "b" #w) \
    UPDATE(space, "min.s", w, "a", "b" #w) UPDATE(space, "max.s", w, "a", "b" #w) UPDATE(space, "and.b", w, "a", "b" #w) \
    UPDATE(space, "or.b", w, "a", "b" #w) UPDATE(space, "xor.b", w, "a", "b" #w) UPDATE(space, "exch.b", w, "a", "b" #w) \
    UPDATE(space, "cas.b", w, "a", "b" #w ", c" #w) \
    FORM(d##w, "st." space ".b" #w " [" space "], x" #w "; red." space ".add.f" #w " [" space "], y" #w "; ld.volatile." space ".b" #w " d" #w ", [" space "];")
#define ALL_ATOMICS(space) \
    ATOMICS(space, 32) ATOMICS(space, 64) UPDATE(space, "inc.u", 32, "a", "b32") UPDATE(space, "dec.u", 32, "a", "b32") \
    UPDATE(space, "cas.b", 16, "a", "b16, c16")
ALL_ATOMICS("global") ALL_ATOMICS("shared")

// The warp and the block.
#define SHUFFLE(mode, whole, eighths) \
    FORM(d32, "shfl.sync." mode ".b32 d32, a32, n, " whole ", -1;") FORM(d32, "shfl.sync." mode ".b32 d32, a32, 3, " eighths ", -1;") \
    FORM(r, "shfl.sync." mode ".b32 d32|r, a32, n, " eighths ", -1;")
SHUFFLE("up", "0", "0x1800") SHUFFLE("down", "31", "0x181f") SHUFFLE("bfly", "31", "0x181f") SHUFFLE("idx", "31", "0x181f")
#define RARE "setp.lt.u32 s, n, 2; "
FORM(r, RARE "vote.sync.all.pred r, !s, -1;") FORM(r, RARE "vote.sync.any.pred r, s, -1;") FORM(r, RARE "vote.sync.uni.pred r, s, -1;")
FORM(d32, "vote.sync.ballot.b32 d32, p, -1;") FORM(d32, "activemask.b32 d32;")
FORM(d32, "match.any.sync.b32 d32, n, -1;") FORM(d32, "match.any.sync.b64 d32, b64, -1;")
FORM(d32, "match.all.sync.b32 d32, b32, -1;") FORM(r, "match.all.sync.b32 d32|r, b32, -1;")
#define REDUCE(how) FORM(d32, "redux.sync." how " d32, a32, -1;")
REDUCE("add.s32") REDUCE("min.s32") REDUCE("max.u32") REDUCE("and.b32") REDUCE("or.b32") REDUCE("xor.b32")
FORM(d32, "bar.red.popc.u32 d32, 0, p;") FORM(r, "bar.red.and.pred r, 0, !p;") FORM(r, "barrier.red.or.pred r, 0, p;")
#define SPECIAL(name) FORM(d32, "mov.u32 d32, %%" name ";")
SPECIAL("laneid") SPECIAL("lanemask_eq") SPECIAL("lanemask_lt") SPECIAL("lanemask_le") SPECIAL("lanemask_gt")
SPECIAL("lanemask_ge") SPECIAL("tid.x") SPECIAL("ntid.y") SPECIAL("ctaid.x") SPECIAL("nctaid.x")

// From compute capability 8.0 and 9.0. The kernel is launched with no clusters.
REAL2("min.NaN", 32) REAL2("max.NaN", 32) REAL2("max.ftz.NaN", 32) REAL2("min.xorsign.abs", 32)
REAL2("max.xorsign.abs", 32) REAL2("min.ftz.NaN.xorsign.abs", 32) TWO("min.relu", s, 32) TWO("max.relu", s, 32)
#define HALVES(op) FORM(d32, op " d32, a32, b32;") FORM(d32, op " d32, x32, y32;")
HALVES("add.u16x2") HALVES("add.s16x2") HALVES("min.u16x2") HALVES("max.u16x2") HALVES("min.s16x2")
HALVES("max.s16x2") HALVES("min.s16x2.relu") HALVES("max.s16x2.relu")
FORM(r, "elect.sync _|r, -1;") FORM(d32, "elect.sync d32|r, -1;")
SPECIAL("clusterid.x") SPECIAL("nclusterid.x") SPECIAL("nclusterid.y") SPECIAL("cluster_ctaid.x")
SPECIAL("cluster_nctaid.z") SPECIAL("cluster_ctarank") SPECIAL("cluster_nctarank") SPECIAL("total_smem_size")
SPECIAL("dynamic_smem_size") FORM(r, "mov.pred r, %%is_explicit_cluster;")
FORM(d32, "st.shared::cta.b32 [shared], a32; mapa.shared::cluster.u64 d64, shared, 0; ld.shared::cluster.b32 d32, [d64];")
FORM(d32, "cvta.shared.u64 d64, shared; getctarank.u64 d32, d64;")
FORM(r, "cvta.shared.u64 d64, shared; isspacep.shared::cluster r, d64;")
FORM(d32, "st.release.cluster.global.b32 [global], a32; fence.acq_rel.cluster; barrier.cluster.arrive; "
          "barrier.cluster.wait; griddepcontrol.wait; ld.acquire.cluster.global.b32 d32, [global];")
FORM(d32, "createpolicy.fractional.L2::evict_last.b64 e64, 0.5; st.global.L2::cache_hint.b32 [global], b32, e64; "
          "red.global.add.L2::cache_hint.u32 [global], a32, e64; ld.global.L2::cache_hint.L2::128B.b32 d32, [global], e64;")

// The manual bounds the sine and cosine only near zero; `angle` is from -pi to pi.
#define ESTIMATES(ftz) \
    ESTIMATE(d32, "rcp.approx" ftz ".f32 d32, x32;", 0x1p-23, 0) ESTIMATE(d32, "sqrt.approx" ftz ".f32 d32, x32;", 0x1p-22, 0) \
    ESTIMATE(d32, "rsqrt.approx" ftz ".f32 d32, x32;", 0x1p-22, 0) ESTIMATE(d32, "ex2.approx" ftz ".f32 d32, x32;", 0x1p-22, 0) \
    ESTIMATE(d32, "lg2.approx" ftz ".f32 d32, x32;", 0x1p-22, 0x1p-22) ESTIMATE(d32, "div.approx" ftz ".f32 d32, x32, z32;", 0x1p-22, 0) \
    ESTIMATE(d32, "div.full" ftz ".f32 d32, x32, z32;", 0x1p-22, 0) \
    ESTIMATE(d32, "sin.approx" ftz ".f32 d32, angle;", 0, 0x1.7p-21) ESTIMATE(d32, "cos.approx" ftz ".f32 d32, angle;", 0, 0x1.7p-21)
ESTIMATES("") ESTIMATES(".ftz")
ESTIMATE(d32, "tanh.approx.f32 d32, x32;", 0x1p-11, 0) ESTIMATE(d64, "rcp.approx.ftz.f64 d64, x64;", 0x1p-19, 0)
ESTIMATE(d64, "rsqrt.approx.ftz.f64 d64, x64;", 0x1p-19, 0) ESTIMATE(d64, "rsqrt.approx.f64 d64, x64;", 0x1p-50, 0)
    // clang-format on
