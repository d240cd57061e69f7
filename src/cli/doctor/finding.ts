import { messageOf, oneLine } from '../../core/errors.ts';

export interface Finding {
  /** Stable, for programs. */
  readonly name: string;
  /** `absent` is for a part that is optional. With `failed`, one of the commands cannot run. */
  readonly status: 'ok' | 'absent' | 'warning' | 'failed';
  readonly detail: string;
  /** What to do about it, for all but `ok`. */
  readonly remedy?: string;
}

export const ok = (name: string, detail: string): Finding => ({ name, status: 'ok', detail });

const amiss =
  (status: Finding['status']) =>
  (name: string, detail: string, remedy: string): Finding => ({ name, status, detail: oneLine(detail), remedy });

export const [absent, warning, failed] = [amiss('absent'), amiss('warning'), amiss('failed')];

export const firstLine = (error: unknown): string => messageOf(error).trim().split('\n')[0];

export const REINSTALL =
  'Delete node_modules and run "npm install" on this machine, without --omit=optional: a copy from another system lacks its binary.';

/** Compares the numbers that versions start with. */
export function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, 'en', { numeric: true }) >= 0;
}
