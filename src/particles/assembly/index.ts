export { advance, pack } from './flight';
export { blow, stir } from './forces';
export { select } from './lanes';
export { sort } from './sort';

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}

export function free(at: usize): void {
  heap.free(at);
}
