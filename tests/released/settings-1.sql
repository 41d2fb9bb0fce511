-- A settings database of version 1, as release 0.1.0 wrote it.
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE "corrections" (
   "number" INTEGER PRIMARY KEY,
   "id" TEXT,
   "text" BLOB,
   "verdict" TEXT,
   "label" TEXT,
   "created" INTEGER
);
INSERT INTO "corrections" VALUES(1,'ekA7XHqDSAN0ZPWcKg40Qw',X'796F7520676C6F7270','hide','offensive',1799077444);
CREATE TABLE "counts" (
   "day" TEXT,
   "site" TEXT,
   "category" TEXT,
   "count" INTEGER,
   PRIMARY KEY ("day", "site", "category")
);
INSERT INTO "counts" VALUES('2027-01-04','example.org','hate',2);
INSERT INTO "counts" VALUES('2027-01-04','example.org','offensive',5);
CREATE TABLE "state" (
   "key" TEXT PRIMARY KEY,
   "value" TEXT
);
INSERT INTO "state" VALUES('revision','1799077444455');
INSERT INTO "state" VALUES('settings','{"format": 1, "active": "child", "profiles": {"default": {"name": "Default", "level": "standard", "thresholds": {}, "always": [], "never": [], "sites": {}, "style": "blur", "hide_until_checked": false, "hide_when_away": false}, "child": {"name": "Child", "level": "strict", "thresholds": {"strict": {"hate": 0.3, "offensive": null}}, "always": ["spoilers"], "never": ["damn"], "sites": {"example.com": "off"}, "style": "bar", "hide_until_checked": true, "hide_when_away": true}}, "enabled": true, "paused_until": null, "history": true}');
INSERT INTO "state" VALUES('pin_hash','"pbkdf2:sha256:1$SmqrS2lU8PmWxxsz$3393574ac351561dea69b5aca3bf7c9eaaacd9369d90da7b3ae0d075e4ba8d07"');
INSERT INTO "state" VALUES('attempts','{"failures": 0, "last": 0}');
INSERT INTO "state" VALUES('notices','[]');
COMMIT;
