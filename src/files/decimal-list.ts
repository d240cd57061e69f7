const POWERS = Float64Array.from({ length: 309 }, (_, power) => Number(`1e${power}`));
const encoder = new TextEncoder();

/** Text is scanned as bytes, a window at a time, which is about twice as quick as by its characters. */
const WINDOW = 2 ** 16;
const bytes = new Uint8Array(WINDOW * 3 + 1);
const found = new Float64Array(WINDOW / 2 + 1);

/**
 * All the numbers in a text, which space or commas part; with `commas`, a comma is a decimal point. A word gives NaN.
 * Past 15 digits, the last bit or two may differ from the nearest double. `expected` only saves growing.
 */
export function parseDecimals(text: string, expected = 0, commas = false): Float64Array {
  let numbers = new Float64Array(0);
  let count = 0;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = Math.min(text.length, start + WINDOW);
    const isInWord = (code: number) => code > 32 && (commas || code !== 44);
    while (end < text.length && end > start + WINDOW / 2 && isInWord(text.charCodeAt(end))) end--;
    const { written } = encoder.encodeInto(text.slice(start, end), bytes);
    const added = scan(written, commas ? 44 : 46);
    if (count + added > numbers.length) {
      const likely =
        expected > count && expected <= text.length ? expected : ((count + added) * 1.2 * text.length) / end;
      const old = numbers;
      numbers = new Float64Array(end === text.length ? count + added : Math.ceil(Math.max(likely, count + added)));
      numbers.set(old.subarray(0, count));
    }
    numbers.set(found.subarray(0, added), count);
    count += added;
  }
  return count === numbers.length ? numbers : numbers.subarray(0, count);
}

/** From `bytes` to `found`; returns the count. */
function scan(length: number, otherPoint: number): number {
  let count = 0;
  bytes[length] = 32;
  for (let at = 0; at < length; at++) {
    let code = bytes[at];
    if (code <= 32 || code === 44) continue;
    const isNegative = code === 45;
    if (isNegative || code === 43) code = bytes[++at];
    const first = at;
    let value = 0;
    let power = 0;
    for (; code >= 48 && code <= 57; code = bytes[++at]) value = value * 10 + (code - 48);
    let digits = at - first;
    if (code === 46 || code === otherPoint) {
      for (code = bytes[++at]; code >= 48 && code <= 57; code = bytes[++at], digits++) {
        if (value > 1e18) continue;
        value = value * 10 + (code - 48);
        power--;
      }
    }
    if ((code | 32) === 101) {
      code = bytes[++at];
      const direction = code === 45 ? -1 : 1;
      if (code === 45 || code === 43) code = bytes[++at];
      let exponent = 0;
      for (; code >= 48 && code <= 57; code = bytes[++at]) exponent = Math.min(exponent * 10 + (code - 48), 9999);
      power += direction * exponent;
    }
    for (; code > 32 && code !== 44; code = bytes[++at]) digits = 0;
    if (power < 0) value = power < -308 ? 0 : value / POWERS[-power];
    else if (power > 0 && value !== 0) value = power > 308 ? Infinity : value * POWERS[power];
    found[count++] = digits === 0 ? Number.NaN : isNegative ? -value : value;
  }
  return count;
}
