// What the page's style sheet and the painter of surfaces share. Lengths are CSS pixels.

export const COLORS = {
  surface: '#1e2126',
  bar: '#272b32',
  well: '#15171b',
  control: '#353a43',
  hover: '#434955',
  line: '#3d424b',
  edge: '#6f7785',
  text: '#eceef2',
  quiet: '#a5abb6',
  accent: '#8ab8ff',
  accentHover: '#aacbff',
  onAccent: '#101b2e',
  chosen: '#2c4163',
} as const;

export const FONTS = {
  body: '14px system-ui, sans-serif',
  strong: '600 14px system-ui, sans-serif',
  heading: '600 16px system-ui, sans-serif',
  note: '12.5px system-ui, sans-serif',
  key: '17px system-ui, sans-serif',
} as const;

export const SIZES = {
  corner: 13,
  padding: 14,
  gap: 10,
  bar: 40,
  line: 20,
  /** A label above its control. */
  label: 24,
  control: 36,
  row: 28,
  indent: 16,
  thumb: 16,
} as const;

export const DISABLED_OPACITY = 0.4;

/** Strokes in a square of 20. */
export const ICONS = {
  close: 'M5.5 5.5l9 9m0-9l-9 9',
  grip: 'M7.5 5.5h.01M12.5 5.5h.01M7.5 10h.01M12.5 10h.01M7.5 14.5h.01M12.5 14.5h.01',
  shut: 'M8 5.5l4.5 4.5L8 14.5',
  open: 'M5.5 8l4.5 4.5L14.5 8',
  left: 'M12 5.5L7.5 10l4.5 4.5',
  shift: 'M10 3l7 7.5h-4V16H7v-5.5H3z',
  backspace: 'M7 4.5h11v11H7L2 10zM10 7.5l5 5m0-5l-5 5',
  enter: 'M16 5v6H4m4-4l-4 4 4 4',
} as const;
