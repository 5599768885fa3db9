package landing

import (
	"context"
	"fmt"
)

func openBucket(_ context.Context, place string) (backend, error) {
	return nil, fmt.Errorf("%s: object stores are not supported yet", Describe(place))
}
