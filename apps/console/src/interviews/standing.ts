import type { InterviewMode, InterviewStatus } from '#contracts';
import type { Standing } from '../ui/badge';

export const STATUSES: Record<InterviewStatus, Standing> = {
  thinking: { label: 'In progress', tone: 'live', icon: 'clock' },
  asking: { label: 'Question open', tone: 'live', icon: 'chat' },
  ready: { label: 'Clear', tone: 'good' },
  writing: { label: 'Writing', tone: 'live', icon: 'clock' },
  done: { label: 'Seed written', tone: 'good', icon: 'file' },
};

export const MODES: Record<InterviewMode, string> = {
  person: 'With a person',
  product: 'Product',
  auto: 'With a stand-in',
};
