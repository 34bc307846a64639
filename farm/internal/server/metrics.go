package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"tapfarm/farm/api"
	"tapfarm/farm/internal/queue"
)

// Metrics count what one server did. Its gauges describe the whole farm.
type Metrics struct {
	tasks    *prometheus.CounterVec
	requests *prometheus.HistogramVec
}

// NewMetrics starts all counts at zero.
func NewMetrics() *Metrics {
	return &Metrics{
		tasks: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "tapfarm_task_events_total", Help: "Tasks that this server leased, requeued, or recorded with a verdict.",
		}, []string{"event"}),
		requests: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tapfarm_request_seconds", Help: "How long requests took. Polls and event streams include their waiting.",
		}, []string{"route", "status"}),
	}
}

// Count is for queue.Options.
func (m *Metrics) Count(event string) { m.tasks.WithLabelValues(event).Inc() }

func (m *Metrics) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		if err := next(c); err != nil {
			c.Error(err)
		}
		m.requests.WithLabelValues(c.Path(), strconv.Itoa(c.Response().Status)).Observe(time.Since(start).Seconds())
		return nil
	}
}

func (m *Metrics) handler(q *queue.Queue) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.tasks, m.requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		gauge := func(name, help string, value int, labels prometheus.Labels) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, float64(value))
		}
		totals := q.Totals()
		gauge("tapfarm_jobs_open", "Jobs that have not ended.", totals.Jobs, nil)
		gauge("tapfarm_tasks_queued", "Tasks that wait for a device.", totals.Queued, nil)
		gauge("tapfarm_tasks_running", "Tasks that are leased.", totals.Running, nil)
		online, devices := 0, map[[2]string]int{}
		for _, agent := range q.Agents() {
			if agent.Online {
				online++
			}
		}
		for _, device := range q.Devices() {
			if device.Draining && device.State == api.Ready {
				device.State = "draining"
			}
			devices[[2]string{device.Platform, device.State}]++
		}
		gauge("tapfarm_agents_online", "Agents heard from within one lease.", online, nil)
		for sort, count := range devices {
			gauge("tapfarm_devices", "Devices by platform and state.", count, prometheus.Labels{"platform": sort[0], "state": sort[1]})
		}
	}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}
