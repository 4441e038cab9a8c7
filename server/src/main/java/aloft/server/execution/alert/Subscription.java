package aloft.server.execution.alert;

import java.util.List;

/**
 * Who hears of one note's schedule. Both lists hold the names of destinations.
 *
 * @param alertsTo those that get its alerts
 * @param reportTo those that get the outputs of each run that finishes
 */
public record Subscription(List<String> alertsTo, List<String> reportTo) {
  public static final Subscription NONE = new Subscription(List.of(), List.of());

  public Subscription {
    alertsTo = alertsTo.stream().distinct().toList();
    reportTo = reportTo.stream().distinct().toList();
  }

  Subscription without(String destination) {
    return new Subscription(
        alertsTo.stream().filter(name -> !name.equals(destination)).toList(),
        reportTo.stream().filter(name -> !name.equals(destination)).toList());
  }
}
