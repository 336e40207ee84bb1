import type { Outcome, RunReport } from '#contracts';

export const BAD_INPUT = 2;
export const PLATFORM_ERROR = 5;

const EXIT_STATUS: Record<Outcome, number> = {
  verified: 0,
  approved: 0,
  planned: 0,
  rejected: 1,
  unverified: 3,
  blocked: 4,
  error: PLATFORM_ERROR,
  cancelled: 130,
};

export function exitStatusOf({ outcome, error }: RunReport, require?: 'verified'): number {
  if (outcome === 'error' && error?.cause === 'input') return BAD_INPUT;
  if (outcome === 'approved' && require === 'verified') return EXIT_STATUS.unverified;
  return EXIT_STATUS[outcome ?? 'error'];
}
