package testenv

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"
)

// KeepsJSON fails the test unless got has every value of want in the same place. It
// may have more keys. The values of the varying keys need only be of the same type.
func KeepsJSON(t testing.TB, want, got []byte, varying ...string) {
	t.Helper()
	var compare func(path, key string, want, got any)
	compare = func(path, key string, want, got any) {
		wantObject, isObject := want.(map[string]any)
		wantList, isList := want.([]any)
		gotList, _ := got.([]any)
		switch {
		case reflect.TypeOf(want) != reflect.TypeOf(got):
			t.Errorf("%s is %#v, want %#v", path, got, want)
		case slices.Contains(varying, key):
		case isObject:
			for key, value := range wantObject {
				compare(path+"."+key, key, value, got.(map[string]any)[key])
			}
		case isList && len(wantList) == len(gotList):
			for i, value := range wantList {
				compare(fmt.Sprintf("%s[%d]", path, i), key, value, gotList[i])
			}
		case isList || want != got:
			t.Errorf("%s is %#v, want %#v", path, got, want)
		}
	}
	var wantValue, gotValue any
	if json.Unmarshal(want, &wantValue) != nil || json.Unmarshal(got, &gotValue) != nil {
		t.Fatalf("got %s, want %s", got, want)
	}
	compare("JSON", "", wantValue, gotValue)
}
