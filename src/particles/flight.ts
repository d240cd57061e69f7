/** How far a unit velocity carries a thing against drag. */
export function coast(drag: number, seconds: number): number {
  return drag * seconds < 1e-6 ? seconds : -Math.expm1(-drag * seconds) / drag;
}

/** How far a unit acceleration does. */
export function fall(drag: number, seconds: number): number {
  return drag * seconds < 1e-6 ? (seconds * seconds) / 2 : (seconds - coast(drag, seconds)) / drag;
}
