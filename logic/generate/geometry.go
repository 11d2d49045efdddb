package generate

import "math"

// side is that of the square in which points lie. Their coordinates are whole numbers, since floating-point sums round
// differently from one platform to another.
const side = 1 << 24

type point struct{ x, y int64 }

func (b *sketch) points(n int) []point {
	points := make([]point, n)
	for i := range points {
		points[i] = point{b.Int64N(side), b.Int64N(side)}
	}
	return points
}

func (p point) squaredDistance(q point) int64 { return (p.x-q.x)*(p.x-q.x) + (p.y-q.y)*(p.y-q.y) }

// root returns a square root, rounded down. Unlike sums, roots are rounded alike everywhere.
func root(n int64) int64 { return int64(math.Sqrt(float64(n))) }

func roundedRoot(n int) int { return int(root(4*int64(n))+1) / 2 }
