import { Change, type Changes } from '../core/journal.ts';
import { InSector, Sector } from './components.ts';

const RESTRUCTURING = Change.Created | Change.Vacated | Change.Parent | Change.Visible;

/** Whether any node may have come, gone, been hidden or shown, or changed its sector. */
export function changesSectors(changes: Changes): boolean {
  const { anyBits, components } = changes;
  return components.has(Sector) || components.has(InSector) || (anyBits & RESTRUCTURING) !== 0;
}
