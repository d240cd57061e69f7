export interface ForestSettings {
  /** In metres. Within this no tree is thinned away. */
  viewDistance: number;
}

export const [WIDTH, HEIGHT] = [640, 360];
export const SPACING = 7;
/** Across and along the forest. Each has a tree. */
export const SQUARES = [320, 3126];
/** How far the flight strays to either side. */
export const SWAY = 250;

/** What a page offers beside its `driver`. */
export interface Forest {
  /** Gets ready to draw from so many metres into the flight. Frame N is N metres farther. */
  goTo(metres: number): Promise<void>;
  /** Ours alone. A frame for each `stride`, at 60 Hz and with no waiting for pages. A software rasteriser would give the workers seconds for each, so no triangle reaches it. */
  fly?(from: number, to: number, stride: number): Promise<void>;
  countTrees?(): number;
  gpuBytes?(): number;
  useFullDetail?(on: boolean): void;
}

declare global {
  var forest: Forest;
}

/** The time stamps that a flight leaves in a trace. */
export const Stamp = { Frame: 'frame', Drawn: 'drawn', Paging: 'paging', Paged: 'paged' } as const;
