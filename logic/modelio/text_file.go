package modelio

// ReadText returns the text of a file that goes with a model, decoded as a model's is: gunzipped, in UTF-8 without a
// byte order mark, and with \n as its line break. The path "-" is standard input.
func ReadText(path string) (string, error) {
	src, err := loadSource(path, 0)
	return src.text, err
}
