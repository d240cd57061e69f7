import type { Box, Cover } from '../cover.ts';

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
  /** It looks for no better place than the one that it holds, nor for any if it holds none. */
  readonly stays?: boolean;
}

export interface Place {
  /** Names its direction and distance from its point. */
  readonly slot: number;
  readonly left: number;
  readonly top: number;
}

/** A box with its leader, which runs from the point to the tip. */
class Callout implements Box {
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;
  x = 0;
  y = 0;
  tipX = 0;
  tipY = 0;

  /** The box turns its nearest side to the point, and slides along the edge of what is free rather than cross it. */
  set({ x, y, width, height, leader }: Claim, slot: number, free: Box): this {
    const direction = DIRECTIONS[slot % DIRECTIONS.length];
    const length = leader + RINGS[Math.floor(slot / DIRECTIONS.length)];
    const left = x + direction.x * length + direction.across * width;
    const top = y + direction.y * length + direction.down * height;
    this.left = Math.max(free.left + GAP, Math.min(left, free.right - GAP - width));
    this.top = Math.max(free.top + GAP, Math.min(top, free.bottom - GAP - height));
    this.right = this.left + width;
    this.bottom = this.top + height;
    this.x = x;
    this.y = y;
    this.tipX = Math.max(this.left, Math.min(x, this.right));
    this.tipY = Math.max(this.top, Math.min(y, this.bottom));
    return this;
  }
}

/** Kept between labels, and at the view's edge. A newcomer needs twice as much, so that none flickers at the limit. */
export const GAP = 3;
/** Only so many are tried, the highest priorities first. No screen has room for more. */
export const MAX_CLAIMS = 1000;

/** Each with where the box's top left lies from the leader's end, in shares of the box. */
const DIRECTIONS = Array.from({ length: 16 }, (_, i) => {
  const [x, y] = [Math.cos((i * Math.PI) / 8), -Math.sin((i * Math.PI) / 8)];
  return { x, y, across: (clamp(3 * x, -1, 1) - 1) / 2, down: (clamp(1.5 * y, -1, 1) - 1) / 2 };
});
/** Pixels added to the leader where there is no room closer in. */
const RINGS = [0, 22, 48, 80, 120];
/** What each fault is worth, in pixels of leader. A label stays where it is until a move gains more than `moving`. */
const COST = { crossing: 90, underLabel: 150, overPoint: 110, inwards: 12, downwards: 4, moving: 70 };
/** How near a box may come to another label's point. */
const POINT_ROOM = 4;

/**
 * Gives each claim a place, or null. Places lie in what is free and never overlap, and a claim loses its place only to
 * those of at least its priority. Within that, leaders are short, point outwards, and keep clear of all else.
 */
export function arrangeLabels(claims: readonly Claim[], { free, boxes }: Cover): (Place | null)[] {
  const places: (Place | null)[] = claims.map(() => null);
  const fits = ({ width, height }: Claim): boolean =>
    width + 2 * GAP <= free.right - free.left && height + 2 * GAP <= free.bottom - free.top;
  const order = [...claims.keys()]
    .filter((index) => fits(claims[index]))
    .sort(
      (a, b) => claims[b].priority - claims[a].priority || Number(claims[b].held >= 0) - Number(claims[a].held >= 0),
    )
    .slice(0, MAX_CLAIMS);
  const middle = (['x', 'y'] as const).map((axis) => order.reduce((sum, i) => sum + claims[i][axis], 0) / order.length);
  // Those yet to be placed are expected where they were, so that one label's move does not set off the rest.
  const callouts = claims.map((claim) => (claim.held >= 0 ? new Callout().set(claim, claim.held, free) : null));
  const placed: Callout[] = [];
  const search = (index: number): number => {
    const claim = claims[index];
    const reach = claim.leader + RINGS[RINGS.length - 1] + 2 * GAP;
    const [x, y] = [clamp(claim.x, free.left, free.right), clamp(claim.y, free.top, free.bottom)];
    const [across, down] = [reach + claim.width, reach + claim.height];
    const area = { left: x - across, right: x + across, top: y - down, bottom: y + down };
    const near: Neighbours = { boxes, placed: [], expected: [], points: [] };
    for (const other of order) {
      if (other === index) continue;
      const callout = callouts[other];
      if (callout && (overlap(area, callout, 0) || holds(area, callout, 0)))
        (places[other] ? near.placed : near.expected).push(callout);
      if (holds(area, claims[other], 0)) near.points.push(claims[other]);
    }
    return bestSlot(claim, near, free, Math.atan2(claim.y - middle[1] - 1, claim.x - middle[0] + 1));
  };
  for (const index of order) {
    const [claim, held] = [claims[index], callouts[index]];
    const stays = claim.stays && !(held && (meetsAny(held, boxes, GAP) || meetsAny(held, placed, GAP)));
    const slot = stays ? claim.held : search(index);
    const callout = slot < 0 ? null : (held ?? new Callout()).set(claim, slot, free);
    callouts[index] = callout;
    places[index] = callout && { slot, left: callout.left, top: callout.top };
    if (callout) placed.push(callout);
  }
  return places;
}

interface Neighbours {
  boxes: readonly Box[];
  placed: Callout[];
  expected: Callout[];
  points: Claim[];
}

const trial = new Callout();

function bestSlot(claim: Claim, { boxes, placed, expected, points }: Neighbours, free: Box, outwards: number): number {
  const [outX, outY] = [Math.cos(outwards), Math.sin(outwards)];
  let [best, least] = [-1, Infinity];
  for (let turn = claim.held < 0 ? 0 : -1; turn < RINGS.length * DIRECTIONS.length; turn++) {
    const slot = turn < 0 ? claim.held : turn;
    const { x, y } = DIRECTIONS[slot % DIRECTIONS.length];
    let cost = RINGS[Math.floor(slot / DIRECTIONS.length)] + (slot === claim.held ? 0 : COST.moving);
    cost += COST.inwards * (1 - x * outX - y * outY) + COST.downwards * Math.max(y, 0);
    if (cost >= least) continue;
    trial.set(claim, slot, free);
    const gap = slot === claim.held ? GAP : 2 * GAP;
    if (meetsAny(trial, placed, gap) || meetsAny(trial, boxes, gap)) continue;
    if (claim.leader > 0 && holds(trial, claim, 0)) cost += 4 * COST.overPoint;
    for (let i = 0; i < points.length && cost < least; i++)
      if (holds(trial, points[i], POINT_ROOM)) cost += COST.overPoint;
    for (let i = 0; i < expected.length && cost < least; i++)
      cost += overlap(trial, expected[i], gap) ? 2 * COST.underLabel : clash(trial, expected[i]);
    for (let i = 0; i < placed.length && cost < least; i++) cost += clash(trial, placed[i]);
    if (cost >= least) continue;
    best = slot;
    least = cost;
  }
  return best;
}

function meetsAny(box: Box, others: readonly Box[], gap: number): boolean {
  for (let i = 0; i < others.length; i++) if (overlap(box, others[i], gap)) return true;
  return false;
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
  if (Math.max(a.right, a.x) < Math.min(b.left, b.x) || Math.max(b.right, b.x) < Math.min(a.left, a.x)) return 0;
  if (Math.max(a.bottom, a.y) < Math.min(b.top, b.y) || Math.max(b.bottom, b.y) < Math.min(a.top, a.y)) return 0;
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
