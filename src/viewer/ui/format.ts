const SHORT = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function count(value: number): string {
  return value.toLocaleString('en');
}

export function megabytes(bytes: number): string {
  return `${SHORT.format(bytes / 1e6)} MB`;
}

/** Lengths in metres, all in the unit that suits the longest. */
export function lengths(...metres: number[]): string {
  const longest = Math.max(...metres);
  const [unit, size] = longest >= 10_000 ? ['km', 1000] : longest < 0.1 ? ['mm', 0.001] : ['m', 1];
  return `${metres.map((length) => SHORT.format(length < longest * 1e-6 ? 0 : length / size)).join(' × ')} ${unit}`;
}
