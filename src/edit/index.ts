export { type EditOptions, Editor, type EditorEvent, type Gesture } from './editor.ts';
export { dropToFloor, duplicate, group, isolate, reparent, shift, spreadOut, standAt } from './nodes.ts';
export type { Run } from './run.ts';
export { pivotOf, scaleAbout, turnAbout } from './transform.ts';
