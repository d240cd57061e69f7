import type { Vec2 } from '../../core/math.ts';

/** A label that wants a place. Lengths are pixels, from the view's top left. */
export interface Claim {
  /** The point that it names. */
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly leader: number;
  readonly priority: number;
  /** The `slot` that it had last, or -1. */
  readonly held: number;
}

export interface Place {
  /** Names its direction and distance from its point. */
  readonly slot: number;
  readonly left: number;
  readonly top: number;
}

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A box with its leader, which runs from the point to the tip. */
interface Callout extends Box {
  x: number;
  y: number;
  tipX: number;
  tipY: number;
}

/** Kept between labels, and at the view's edge. A newcomer needs twice as much, so that none flickers at the limit. */
export const GAP = 3;
/** Only so many are tried, the highest priorities first. No screen has room for more. */
export const MAX_CLAIMS = 1000;

const DIRECTIONS = Array.from({ length: 16 }, (_, i) => [Math.cos((i * Math.PI) / 8), -Math.sin((i * Math.PI) / 8)]);
/** Pixels added to the leader where there is no room closer in. */
const RINGS = [0, 22, 48, 80, 120];
/** What each fault is worth, in pixels of leader. A label stays where it is until a move gains more than `moving`. */
const COST = { crossing: 90, underLabel: 150, overPoint: 110, inwards: 12, downwards: 4, moving: 70 };
/** How near a box may come to another label's point. */
const POINT_ROOM = 4;

/**
 * Gives each claim a place, or null. Places lie inside the view and never overlap, and a claim loses its place only to
 * those of at least its priority. Within that, leaders are short, point outwards, and keep clear of all else.
 */
export function arrangeLabels(claims: readonly Claim[], size: Vec2): (Place | null)[] {
  const places: (Place | null)[] = claims.map(() => null);
  const order = [...claims.keys()]
    .sort(
      (a, b) => claims[b].priority - claims[a].priority || Number(claims[b].held >= 0) - Number(claims[a].held >= 0),
    )
    .slice(0, MAX_CLAIMS);
  const middle = (['x', 'y'] as const).map((axis) => order.reduce((sum, i) => sum + claims[i][axis], 0) / order.length);
  // Those yet to be placed are expected where they were, so that one label's move does not set off the rest.
  const callouts = claims.map((claim) => (claim.held >= 0 ? calloutOf(claim, claim.held, size) : null));
  for (const index of order) {
    const claim = claims[index];
    const reach = claim.leader + RINGS[RINGS.length - 1] + 2 * GAP;
    const [across, down] = [reach + claim.width, reach + claim.height];
    const area = { left: claim.x - across, right: claim.x + across, top: claim.y - down, bottom: claim.y + down };
    const near: Neighbours = { placed: [], expected: [], points: [] };
    for (const other of order) {
      if (other === index) continue;
      const callout = callouts[other];
      if (callout && (overlap(area, callout, 0) || holds(area, callout, 0)))
        (places[other] ? near.placed : near.expected).push(callout);
      if (holds(area, claims[other], 0)) near.points.push(claims[other]);
    }
    const slot = bestSlot(claim, near, size, Math.atan2(claim.y - middle[1] - 1, claim.x - middle[0] + 1));
    const callout = slot < 0 ? null : calloutOf(claim, slot, size);
    callouts[index] = callout;
    places[index] = callout && { slot, left: callout.left, top: callout.top };
  }
  return places;
}

interface Neighbours {
  placed: Callout[];
  expected: Callout[];
  points: Claim[];
}

function bestSlot(claim: Claim, { placed, expected, points }: Neighbours, size: Vec2, outwards: number): number {
  if (claim.width + 2 * GAP > size[0] || claim.height + 2 * GAP > size[1]) return -1;
  const [outX, outY] = [Math.cos(outwards), Math.sin(outwards)];
  let [best, least] = [-1, Infinity];
  for (let turn = claim.held < 0 ? 0 : -1; turn < RINGS.length * DIRECTIONS.length; turn++) {
    const slot = turn < 0 ? claim.held : turn;
    const direction = DIRECTIONS[slot % DIRECTIONS.length];
    let cost = RINGS[Math.floor(slot / DIRECTIONS.length)] + (slot === claim.held ? 0 : COST.moving);
    cost += COST.inwards * (1 - direction[0] * outX - direction[1] * outY) + COST.downwards * Math.max(direction[1], 0);
    if (cost >= least) continue;
    const callout = calloutOf(claim, slot, size);
    const gap = slot === claim.held ? GAP : 2 * GAP;
    if (placed.some((other) => overlap(callout, other, gap))) continue;
    if (claim.leader > 0 && holds(callout, claim, 0)) cost += 4 * COST.overPoint;
    for (const other of placed) cost += clash(callout, other);
    for (const other of expected) cost += overlap(callout, other, gap) ? 2 * COST.underLabel : clash(callout, other);
    for (const point of points) if (holds(callout, point, POINT_ROOM)) cost += COST.overPoint;
    if (cost < least) [best, least] = [slot, cost];
  }
  return best;
}

/** The box turns its nearest side to the point, and slides along the view's edge rather than cross it. */
function calloutOf({ x, y, width, height, leader }: Claim, slot: number, size: Vec2): Callout {
  const [dx, dy] = DIRECTIONS[slot % DIRECTIONS.length];
  const length = leader + RINGS[Math.floor(slot / DIRECTIONS.length)];
  const left = clamp(x + dx * length + ((clamp(3 * dx, -1, 1) - 1) * width) / 2, GAP, size[0] - GAP - width);
  const top = clamp(y + dy * length + ((clamp(1.5 * dy, -1, 1) - 1) * height) / 2, GAP, size[1] - GAP - height);
  const [right, bottom] = [left + width, top + height];
  return { left, top, right, bottom, x, y, tipX: clamp(x, left, right), tipY: clamp(y, top, bottom) };
}

function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

function overlap(a: Box, b: Box, gap: number): boolean {
  return a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom + gap && b.top < a.bottom + gap;
}

function holds(box: Box, { x, y }: { x: number; y: number }, room: number): boolean {
  return x > box.left - room && x < box.right + room && y > box.top - room && y < box.bottom + room;
}

function clash(a: Callout, b: Callout): number {
  const crosses =
    sideOf(a, b.x, b.y) * sideOf(a, b.tipX, b.tipY) < 0 && sideOf(b, a.x, a.y) * sideOf(b, a.tipX, a.tipY) < 0;
  return Number(crosses) * COST.crossing + (Number(runsUnder(a, b)) + Number(runsUnder(b, a))) * COST.underLabel;
}

/** Its sign tells which side of a leader's line a point is on. */
function sideOf(leader: Callout, x: number, y: number): number {
  return (leader.tipX - leader.x) * (y - leader.y) - (leader.tipY - leader.y) * (x - leader.x);
}

function runsUnder(leader: Callout, { left, top, right, bottom }: Box): boolean {
  const { x, y, tipX, tipY } = leader;
  if (Math.max(x, tipX) < left || Math.min(x, tipX) > right || Math.max(y, tipY) < top || Math.min(y, tipY) > bottom)
    return false;
  const reach = (Math.abs(tipX - x) * (bottom - top) + Math.abs(tipY - y) * (right - left)) / 2;
  return Math.abs(sideOf(leader, (left + right) / 2, (top + bottom) / 2)) < reach;
}
