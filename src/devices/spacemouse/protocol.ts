// 3Dconnexion's HID reports.
import type { HidFilter } from '../local/hid.ts';

const [LOGITECH, CONNEXION] = [0x046d, 0x256f];
const MULTI_AXIS = { usagePage: 0x01, usage: 0x08 };
/** The older models share their vendor with every Logitech mouse and keyboard, so they go by product. */
const OLDER = [0xc603, 0xc605, 0xc606, 0xc621, 0xc623, 0xc625, 0xc626, 0xc627, 0xc628, 0xc629, 0xc62b];

/** 3Dconnexion also makes plain mice and keyboards, which have no multi-axis collection. */
export const SPACEMOUSE_FILTERS: readonly HidFilter[] = [
  { vendorId: CONNEXION, ...MULTI_AXIS },
  ...OLDER.map((productId) => ({ vendorId: LOGITECH, productId })),
];

const FULL_PUSH = 350;
const [MOVE, TURN, BUTTONS] = [1, 2, 3];
const MOST_BUTTON_BYTES = 4;

/** HID's x is right, its y towards the user and its z down. Both frames are right-handed, so turns map as pushes do. */
function axesAt(data: DataView, offset: number): number[] {
  const [x, y, z] = [0, 2, 4].map((at) => Math.min(Math.max(data.getInt16(offset + at, true) / FULL_PUSH, -1), 1));
  return [x, 0 - z, y];
}

/** The six channels after a report: pushes along the engine's X, Y and Z, then turns about them. Null if it has none. */
export function channelsAfter(before: readonly number[], reportId: number, data: DataView): number[] | null {
  if (data.byteLength < 6) return null;
  if (reportId === TURN) return [...before.slice(0, 3), ...axesAt(data, 0)];
  if (reportId !== MOVE) return null;
  return [...axesAt(data, 0), ...(data.byteLength >= 12 ? axesAt(data, 6) : before.slice(3))];
}

export function buttonsIn(reportId: number, data: DataView): boolean[] {
  const length = reportId === BUTTONS ? 8 * Math.min(data.byteLength, MOST_BUTTON_BYTES) : 0;
  return Array.from({ length }, (_, bit) => ((data.getUint8(bit >> 3) >> (bit & 7)) & 1) === 1);
}
