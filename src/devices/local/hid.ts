// WebHID, as far as it is used here. TypeScript's DOM library has none of it.

export interface HidItem {
  readonly isArray?: boolean;
  readonly isRange?: boolean;
  /** Each is its page in the upper 16 bits, and its number there in the lower. */
  readonly usages?: readonly number[];
  readonly usageMinimum?: number;
  readonly usageMaximum?: number;
  readonly reportSize: number;
  readonly reportCount: number;
  readonly logicalMinimum: number;
  readonly logicalMaximum: number;
  readonly unitExponent?: number;
}

export interface HidReportInfo {
  readonly reportId: number;
  readonly items: readonly HidItem[];
}

export interface HidCollection {
  readonly usagePage: number;
  readonly usage: number;
  readonly inputReports?: readonly HidReportInfo[];
  readonly outputReports?: readonly HidReportInfo[];
  readonly featureReports?: readonly HidReportInfo[];
}

export interface HidDevice extends EventTarget {
  readonly vendorId: number;
  readonly productId: number;
  readonly productName: string;
  readonly opened: boolean;
  readonly collections: readonly HidCollection[];
  open(): Promise<void>;
  close(): Promise<void>;
  sendReport(id: number, data: Uint8Array): Promise<void>;
  sendFeatureReport(id: number, data: Uint8Array): Promise<void>;
  receiveFeatureReport(id: number): Promise<DataView>;
}

export interface HidFilter {
  readonly vendorId?: number;
  readonly productId?: number;
  readonly usagePage?: number;
  readonly usage?: number;
}

interface Hid extends EventTarget {
  getDevices(): Promise<HidDevice[]>;
  requestDevice(options: { filters: readonly HidFilter[] }): Promise<HidDevice[]>;
}

export type HidAvailability =
  | { readonly available: true }
  | {
      readonly available: false;
      readonly obstacle: keyof typeof OBSTACLES;
      readonly reason: string;
      readonly remedy: string;
    };

const OBSTACLES = {
  'no-page': ['WebHID is only in browsers, and this is not a page', 'Open the scene in Chrome or Edge.'],
  insecure: ['Browsers offer WebHID only to secure pages', 'Open this page on localhost, or over https.'],
  'no-webhid': ['This browser has no WebHID', 'Use Chrome or Edge on a desktop.'],
} as const;

export const pageHid = (): Hid | undefined =>
  typeof document === 'undefined' ? undefined : (navigator as { hid?: Hid }).hid;

export function hidAvailability(): HidAvailability {
  if (pageHid()) return { available: true };
  const obstacle = typeof document === 'undefined' ? 'no-page' : isSecureContext ? 'no-webhid' : 'insecure';
  const [reason, remedy] = OBSTACLES[obstacle];
  return { available: false, obstacle, reason, remedy };
}

export function matches({ vendorId, productId, collections }: HidDevice, filter: HidFilter): boolean {
  const isMade = (filter.vendorId ?? vendorId) === vendorId && (filter.productId ?? productId) === productId;
  const fits = ({ usagePage, usage }: HidCollection): boolean =>
    usagePage === filter.usagePage && usage === filter.usage;
  return isMade && (filter.usagePage === undefined || collections.some(fits));
}
