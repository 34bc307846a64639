// Package workbook reads one sheet of an .xlsx file as its cells are shown.
package workbook

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"tapfarm/internal/base/fault"
)

const (
	maxFileBytes     = 10 << 20
	maxUnpackedBytes = 32 << 20
	maxColumns       = 256
)

// Options say what to read.
type Options struct {
	// Sheet may be left out if only one visible sheet has anything in it.
	Sheet string
	// Dates is the format of the dates that Excel shows in each computer's own way.
	Dates   string
	MaxRows int
}

// Read reads the file at path, which messages call name.
func Read(path, name string, options Options) (sheet *Sheet, err error) {
	content, err := readFile(path)
	if err == nil {
		err = fault.Guard(func() (err error) { sheet, err = read(content, options); return err })
	}
	if err != nil {
		return nil, fault.Refused("%s: %w", name, err)
	}
	return sheet, nil
}

func readFile(path string) ([]byte, error) {
	if owner, isLock := strings.CutPrefix(filepath.Base(path), "~$"); isLock {
		return nil, fault.Refused("this is the lock file that Excel keeps beside an open workbook").Remedy("Name the workbook itself, such as %s.", owner)
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fs.ErrNotExist
	case err != nil || !info.Mode().IsRegular():
		return nil, errors.New("the file cannot be read")
	case info.Size() > maxFileBytes:
		return nil, fault.Refused("the workbook is larger than the limit of %d MB", maxFileBytes>>20).Remedy("Copy the sheet into a workbook of its own.")
	}
	return os.ReadFile(path)
}

func read(content []byte, options Options) (*Sheet, error) {
	if !bytes.HasPrefix(content, []byte("PK")) {
		return nil, fault.Refused("this is not an .xlsx workbook, or it has a password").Remedy("Save it as an Excel Workbook (.xlsx) with no password.")
	}
	// With both limits equal, nothing is unpacked to disk.
	file, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{
		UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes, ShortDatePattern: cmp.Or(options.Dates, "yyyy-mm-dd"),
	})
	if err != nil && strings.Contains(err.Error(), "unzip size exceeds") {
		return nil, fault.Refused("the workbook unpacks to more than the limit of %d MB", maxUnpackedBytes>>20).Remedy("Copy the sheet into a workbook of its own.")
	} else if err != nil {
		return nil, damaged(err)
	}
	defer file.Close()
	all, err := scanSheets(file)
	if err != nil {
		return nil, damaged(err)
	}
	chosen, err := choose(all, options.Sheet)
	if err != nil {
		return nil, err
	}
	return readSheet(file, chosen, options.MaxRows)
}

func damaged(err error) error {
	return fault.Refused("the workbook is damaged: %w", err).Remedy("Open it in a spreadsheet program, and save it again as .xlsx.")
}

// choose does not guess among sheets: the first may be the notes.
func choose(all []*outline, wanted string) (*outline, error) {
	var names, fitting []string
	var chosen *outline
	for _, sheet := range all {
		names = append(names, sheet.name)
		if wanted == "" && !sheet.hidden && sheet.filled || wanted != "" && strings.EqualFold(strings.TrimSpace(sheet.name), strings.TrimSpace(wanted)) {
			chosen, fitting = sheet, append(fitting, sheet.name)
		}
	}
	switch {
	case len(fitting) == 1:
		return chosen, nil
	case wanted != "":
		return nil, fault.Refused("no one sheet is called %q", wanted).Remedy("Its sheets are %q.", names)
	case len(fitting) > 1:
		return nil, fault.Refused("the sheets %q all have something in them", fitting).Remedy("Choose one: `data: {file: …, sheet: %s}`.", fitting[0])
	case slices.ContainsFunc(all, func(sheet *outline) bool { return sheet.filled }):
		return nil, fault.Refused("only hidden sheets have anything in them").Remedy("Choose one of %q: `data: {file: …, sheet: …}`.", names)
	}
	return nil, errors.New("the workbook is empty")
}
