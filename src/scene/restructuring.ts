import { Change, type Changes } from '../core/journal.ts';
import { InSector, Sector } from './components.ts';

const RESTRUCTURING = Change.Created | Change.Vacated | Change.Parent | Change.Visible;

/** Whether any node may have come, gone, been hidden or shown, or changed its sector. */
export function changesSectors({ bits, indices, count, components }: Changes): boolean {
  if (components.has(Sector) || components.has(InSector)) return true;
  for (let i = 0; i < count; i++) if (bits[indices[i]] & RESTRUCTURING) return true;
  return false;
}
