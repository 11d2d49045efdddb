package plot

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// mostLabels fit along an axis.
const mostLabels = 10

// wholeTicks marks the multiples of the least round number that leaves room for their labels.
func wholeTicks(low, high float64) (ticks []plot.Tick) {
	step := 1.0
	for i := 0; (high-low)/step > mostLabels; i++ {
		step *= []float64{2, 2.5, 2}[i%3]
	}
	first := math.Ceil(low / step)
	for i := range int(math.Floor(high/step)-first) + 1 {
		value := (first + float64(i)) * step
		ticks = append(ticks, plot.Tick{Value: value, Label: decimal(value)})
	}
	return ticks
}

// logTicks marks each digit times each power of ten. It labels the powers, and over a short range also their doubles
// and their halves.
func logTicks(low, high float64) (ticks []plot.Tick) {
	decades := math.Log10(high) - math.Log10(low)
	isShort := 3*decades <= mostLabels
	every := max(1, int(math.Ceil(decades/mostLabels)))
	for power := int(math.Floor(math.Log10(low))); power <= int(math.Ceil(math.Log10(high))); power++ {
		for digit := 1; digit <= 9; digit++ {
			// Parsing gives the number nearest to the decimal, which a product need not be.
			label := strconv.Itoa(digit) + "e" + strconv.Itoa(power)
			value, _ := strconv.ParseFloat(label, 64)
			isLabelled := digit == 1 && power%every == 0 || isShort && (digit == 2 || digit == 5)
			switch {
			case value < low || value > high:
				continue
			case !isLabelled:
				label = ""
			case -6 <= power && power <= 6:
				label = decimal(value)
			}
			ticks = append(ticks, plot.Tick{Value: value, Label: label})
		}
	}
	return ticks
}

// ticksAt marks sorted values, and labels those that leave room.
func ticksAt(values []float64, log bool) plot.ConstantTicks {
	place := func(x float64) float64 {
		if log {
			return math.Log(x)
		}
		return x
	}
	ticks := make(plot.ConstantTicks, len(values))
	last := math.Inf(-1) // the place of the last label
	room := (place(values[len(values)-1]) - place(values[0])) / 16
	for i, x := range values {
		ticks[i].Value = x
		if place(x)-last >= room {
			ticks[i].Label = decimal(x)
			last = place(x)
		}
	}
	return ticks
}
