// The first numbers of each path are a Kronecker sequence, shifted at random for each point. The rest are plain random.

const EVEN = 12;
/** Fractions of 2^32: the roots of primes, but for the first bounce's pair, which are from the plastic number. */
const STEPS = memory.data<u32>([
  0xa54ff53a, 0x510e527f, 0x6a09e667, 0xbb67ae85, 0x9e3779b9, 0xc13fa9a9, 0x91e10da5, 0x9b05688c, 0x5be0cd19,
  0xcbbb9d5d, 0x629a292a, 0x152fecd8,
]);
const VALUES = memory.data(EVEN * 4, 16);
let state: u32 = 0;
let drawn = 0;

/* inline */ function next(): u32 {
  state = state * 747796405 + 2891336453;
  const word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
  return (word >> 22) ^ word;
}

export function startPoint(seed: u32): void {
  state = seed;
  state = next();
  for (let i: usize = 0; i < <usize>EVEN * 4; i += 4) store<u32>(VALUES + i, next());
}

/* inline */ export function startPath(): void {
  for (let i: usize = 0; i < <usize>EVEN * 4; i += 16)
    v128.store(VALUES + i, i32x4.add(v128.load(VALUES + i), v128.load(STEPS + i)));
  drawn = 0;
}

/* inline */ export function random(): f32 {
  return <f32>(<i32>(next() >> 8)) * (1.0 / 16777216);
}

/** The path's next dimension. */
/* inline */ export function draw(): f32 {
  if (drawn >= EVEN) return random();
  const value = load<u32>(VALUES + <usize>drawn * 4);
  drawn++;
  return <f32>(<i32>(value >> 8)) * (1.0 / 16777216);
}
