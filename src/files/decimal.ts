const POWERS = Array.from({ length: 309 }, (_, power) => Number(`1e${power}`));

/** Reads decimal numbers out of a long text, several times faster than slicing it for `Number`. */
export class DecimalScanner {
  readonly text: string;
  /** Where the next number starts; after `next`, where that one ended. */
  at = 0;
  readonly #otherPoint: number;

  /** With `commas`, a comma is a decimal point too. */
  constructor(text: string, commas = false) {
    this.text = text;
    this.#otherPoint = commas ? 44 : 46;
  }

  /** NaN if there is no digit. Past 15 digits, the last bit or two may differ from the nearest double. */
  next(): number {
    const { text } = this;
    let at = this.at;
    let code = text.charCodeAt(at);
    const sign = code === 45 ? -1 : 1;
    if (code === 45 || code === 43) code = text.charCodeAt(++at);
    let [value, digits, power] = [0, 0, 0];
    for (; code >= 48 && code <= 57; code = text.charCodeAt(++at), digits++) value = value * 10 + (code - 48);
    if (code === 46 || code === this.#otherPoint) {
      for (code = text.charCodeAt(++at); code >= 48 && code <= 57; code = text.charCodeAt(++at), digits++) {
        if (value > 1e18) continue;
        value = value * 10 + (code - 48);
        power--;
      }
    }
    if (digits > 0 && (code | 32) === 101) {
      code = text.charCodeAt(++at);
      const direction = code === 45 ? -1 : 1;
      if (code === 45 || code === 43) code = text.charCodeAt(++at);
      let exponent = 0;
      for (; code >= 48 && code <= 57; code = text.charCodeAt(++at)) exponent = exponent * 10 + (code - 48);
      power += direction * exponent;
    }
    this.at = at;
    if (digits === 0) return Number.NaN;
    return sign * (power < 0 ? value / (POWERS[-power] ?? Infinity) : value * (POWERS[power] ?? Infinity));
  }
}
