export interface MakeLine {
  /** With its continuations joined. A recipe keeps its tab. */
  text: string;
  /** The targets of the rule that it heads or belongs to. */
  targets: string[];
  prerequisites: string[];
  recipe?: string;
  assignment?: { name: string; operator: string; value: string };
}

const ASSIGNMENT = /^(?:(?:export|override) +)?([\w.-]+)\s*([:?+!]{0,2}=)\s*(.*)$/;
const RULE = /^([^:=#]+)::?([^;#]*)(?:;(.*))?/;

export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** The lines of a Makefile that have an effect. */
export function makeLines(source: string): MakeLine[] {
  const lines: MakeLine[] = [];
  let targets: string[] = [];
  for (const line of source.replace(/\\\r?\n[ \t]*/g, ' ').split('\n')) {
    const text = line.trimEnd();
    if (/^\s*(#|$)/.test(text)) continue;
    const [, name, operator = '', value = ''] = ASSIGNMENT.exec(text.trim()) ?? [];
    const [, heads, needs = '', recipe] = RULE.exec(text) ?? [];
    if (text.startsWith('\t') && targets.length > 0) {
      lines.push({ text, targets, prerequisites: [], recipe: text.slice(1) });
    } else if (name) {
      targets = [];
      lines.push({ text, targets, prerequisites: [], assignment: { name, operator, value } });
    } else {
      if (heads) targets = words(heads);
      lines.push({ text, targets: heads ? targets : [], prerequisites: words(needs), recipe });
    }
  }
  return lines;
}

/** The targets that make would visit for some goals, and the commands that it would run. */
export function makeGoals(
  source: string,
  goals: string[],
): { targets: string[]; recipes: string[] } {
  const lines = makeLines(source);
  const variables = new Map([['MAKE', 'make']]);
  for (const { assignment } of lines) {
    if (!assignment) continue;
    const before = assignment.operator === '+=' ? variables.get(assignment.name) : undefined;
    variables.set(assignment.name, [before, assignment.value].filter(Boolean).join(' '));
  }
  const expand = (text: string, depth = 0): string =>
    text.replace(/\$[({]([\w.-]+)[)}]/g, (_, name: string) =>
      depth < 3 && variables.has(name) ? expand(variables.get(name) ?? '', depth + 1) : `$${name}`,
    );

  const first = lines.flatMap((line) => line.targets).find((target) => !/^\.|%/.test(target));
  const fallback = variables.get('.DEFAULT_GOAL') ?? first ?? '';
  const targets = new Set(goals.length > 0 ? goals : words(expand(fallback)));
  const rules = lines.map((line) => ({ ...line, targets: words(expand(line.targets.join(' '))) }));
  const recipes: string[] = [];
  for (const target of targets) {
    for (const rule of rules.filter((each) => each.targets.includes(target))) {
      for (const needed of words(expand(rule.prerequisites.join(' ')))) targets.add(needed);
      if (rule.recipe)
        recipes.push(
          expand(rule.recipe)
            .replace(/^[\s@+-]+/, '')
            .replaceAll('$$', '$'),
        );
    }
  }
  const defined = new Set(rules.flatMap((rule) => rule.targets));
  return { targets: [...targets].filter((target) => defined.has(target)), recipes };
}

export function words(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
