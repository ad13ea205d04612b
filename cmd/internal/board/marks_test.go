package board

import (
	"bytes"
	"mime/multipart"
	"testing"

	"github.com/gavel/gavel/cmd/internal/store"
)

func (s *site) invite(login, name string, renew bool) string {
	invitations := []store.Invitation{{Student: store.Student{Key: login, Name: name, CourseID: "7"}, Names: []string{login}}}
	check(s.t, s.store.Import(invitations, renew))
	return invitations[0].Code
}

func TestACodeWorksOnce(t *testing.T) {
	s := newSite(t, func(o *Options) { o.Private = true })
	replaced, code, c := s.invite("ada", "Ada Example", false), s.invite("ada", "Ada Example", true), s.visitor()
	c.get("/join?code=%s", replaced).expect(403, "has been used").lacks("ada")
	c.post("/signin", "name", "ada", "password", code).expect(403)
	c.get("/join?code=%s", code).expect(200, `value="ada"`)
	c.post("/join", "code", code, "password", "short").expect(400, "8 to 256", `value="ada"`)
	c.post("/join", "code", code, "password", "first secret").expect(200, "0 XP")
	s.visitor().post("/join", "code", code, "password", "a thief's own").expect(403)
	s.visitor().post("/signin", "name", "ada", "password", "first secret").expect(200, "0 XP")
	if again := s.invite("ada", "Ada Example", true); again != "" {
		t.Error("a user with a password got another code")
	}

	code = s.invite("bo", "Bo Example", false)
	must(s.store.Reset(must(s.store.UserByName("bo")).ID))
	s.visitor().post("/join", "code", code, "password", "first secret").expect(403)
}

func TestScoresAndGradebook(t *testing.T) {
	s := newSite(t)
	s.invite("ada", "Ada Example", false)
	s.invite("cy", "Cy Example", false)
	ada, admin := s.visitor(), s.user("root", true)
	ada.token = must(s.store.Reset(1))
	check(t, s.store.Rename(1, "=renamed"))
	ada.judged("shout", rightShout)
	ada.judged("shout", "print()")
	ada.judged("halves", firstHalf)
	admin.judged("shout", rightShout)
	impostor := s.user("Cy Example", false)
	impostor.judged("shout", rightShout)

	impostor.get("/admin/scores.csv").expect(403)
	impostor.get("/api/v1/scores").expect(403)
	admin.get("/api/v1/scores").expect(200, `{"user":"=renamed","student":"Ada Example","id":"7","scores":{"halves":50,"shout":100},"pending":0}`)
	admin.get("/admin/scores.csv").expect(200, "\n'=renamed,Ada Example,7,", ",150,0\n", "\ncy,Cy Example,7,").lacks("root", "embargo")

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile("roster", "list.csv")).Write([]byte("Name,Login\nAda Example,ada\nBo Example,bo\nCy Example,cy\n")))
	check(t, form.WriteField("csrf", admin.get("/admin/marks").find(`name="csrf" value="([^"]+)"`)))
	check(t, form.WriteField("problem", "shout"))
	check(t, form.Close())
	page := admin.do("POST", "/admin/marks", form.FormDataContentType(), body.String())
	page.expect(200, "<bdi>Cy Example</bdi>: it fits Cy Example (line 4), but so does cy", "1 student without a submission")
	fields := []string{"kept", page.find(`name="kept" value="([^"]+)"`), "kept_name", "list.csv", "download", "on", "problem", "shout", "column", "Lab"}
	admin.form("/admin/marks", append(fields, "out_of", "10", "missing", "0", "due", "2020-01-01", "late", "25%")...).
		expect(200, "Name,Login,Lab\nAda Example,ada,7.5\nBo Example,bo,0\nCy Example,cy,\n")
	admin.form("/admin/marks", append(fields, "late", "much")...).expect(400, "Late penalty: must be a share")
}
