import { PanelBuilder as BarGauge } from '@grafana/grafana-foundation-sdk/bargauge';
import type { Builder } from '@grafana/grafana-foundation-sdk/cog';
import {
  BarGaugeDisplayMode,
  BigValueGraphMode,
  VizLegendOptionsBuilder,
  VizOrientation,
} from '@grafana/grafana-foundation-sdk/common';
import {
  DashboardBuilder,
  DashboardCursorSync,
  DashboardLinkBuilder,
  DashboardLinkType,
  DatasourceVariableBuilder,
  FieldColorBuilder,
  FieldColorModeId,
  type Panel,
  RowBuilder,
} from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import { PanelBuilder as Stat } from '@grafana/grafana-foundation-sdk/stat';
import { PanelBuilder as TimeSeries } from '@grafana/grafana-foundation-sdk/timeseries';

/** PromQL, by the legend of its series. */
type Queries = Record<string, string>;

const SOURCE = { type: 'prometheus', uid: '${datasource}' };

function filled<B extends Stat | BarGauge | TimeSeries>(
  panel: B,
  title: string,
  unit: string,
  queries: Queries,
): B {
  // Grafana's default turns any value above 80 red.
  const colours = new FieldColorBuilder().mode(FieldColorModeId.PaletteClassic);
  panel.title(title).unit(unit).datasource(SOURCE).colorScheme(colours);
  Object.entries(queries).forEach(([legend, expr], i) => {
    const query = new DataqueryBuilder()
      .refId(String.fromCharCode(65 + i))
      .expr(expr)
      .legendFormat(legend);
    panel.withTarget(panel instanceof TimeSeries ? query.range() : query.instant());
  });
  return panel;
}

export function stat(title: string, unit: string, query: string): Stat {
  return filled(new Stat(), title, unit, { [title]: query })
    .graphMode(BigValueGraphMode.None)
    .span(6)
    .height(4);
}

export function graph(title: string, unit: string, queries: Queries): TimeSeries {
  const legend = new VizLegendOptionsBuilder().showLegend(true);
  return filled(new TimeSeries(), title, unit, queries).legend(legend).min(0).span(12).height(8);
}

export function bars(title: string, unit: string, queries: Queries): BarGauge {
  return filled(new BarGauge(), title, unit, queries)
    .orientation(VizOrientation.Horizontal)
    .displayMode(BarGaugeDisplayMode.Basic)
    .min(0)
    .span(12)
    .height(8);
}

const sum = (by: string): string => (by ? `sum by (${by}) ` : 'sum');

/** A counter's increase in a minute. */
export function perMinute(series: string, by = ''): string {
  return `60 * ${sum(by)}(rate(proofloop_${series}[$__rate_interval]))`;
}

/** A counter's increase over the dashboard's whole time range. */
export function total(series: string, by = ''): string {
  return `${sum(by)}(increase(proofloop_${series}[$__range]))`;
}

export function quantile(share: number, histogram: string, by = '', filter = ''): string {
  const buckets = `rate(proofloop_${histogram}_bucket${filter}[$__rate_interval])`;
  return `histogram_quantile(${share}, ${sum(by ? `le, ${by}` : 'le')}(${buckets}))`;
}

/* eslint-disable @typescript-eslint/no-deprecated -- Grafana 12.1 provisions this schema from files, and its successor is experimental there */
export function dashboard(
  uid: string,
  title: string,
  rows: Record<string, Builder<Panel>[]>,
): DashboardBuilder {
  const built = new DashboardBuilder(`Proofloop: ${title}`)
    .uid(`proofloop-${uid}`)
    .tags(['proofloop'])
    .time({ from: 'now-6h', to: 'now' })
    .refresh('30s')
    .tooltip(DashboardCursorSync.Crosshair)
    .link(
      new DashboardLinkBuilder('Proofloop').type(DashboardLinkType.Dashboards).tags(['proofloop']),
    )
    .withVariable(
      new DatasourceVariableBuilder('datasource').label('Data source').type('prometheus'),
    );
  for (const [name, panels] of Object.entries(rows)) {
    built.withRow(new RowBuilder(name));
    for (const panel of panels) built.withPanel(panel);
  }
  return built;
}
