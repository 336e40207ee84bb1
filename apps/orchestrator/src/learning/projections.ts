import { findingRulings } from '../findings/rulings';
import { findingSightings } from '../findings/sightings';
import { lessonRulings } from './lesson-rulings';
import { outcomes } from './outcomes';
import type { Projection } from './projection';

/** All that `admin rebuild` recreates. */
export const PROJECTIONS: Projection[] = [
  outcomes,
  lessonRulings,
  findingSightings,
  findingRulings,
];
