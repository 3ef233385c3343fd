"""The common names of time zones, and the place that Java takes each to mean. IST is Israel's, and CST Chicago's."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo


class Zone(NamedTuple):
    place: str
    standard: str
    standard_in_full: str
    summer: str = ""
    summer_in_full: str = ""

    @property
    def rules(self) -> tzinfo:
        return UTC if self.place == "UTC" else ZoneInfo(self.place)

    def ahead(self, name: str, local_time: datetime) -> timedelta:
        """The offset from UTC. The name says whether it is summer time, whatever the date."""
        standard = (self.rules.utcoffset(local_time) or timedelta()) - (self.rules.dst(local_time) or timedelta())
        return standard + timedelta(hours=name in (self.summer, self.summer_in_full.upper()))

    def name(self, moment: datetime, in_full: bool) -> str:
        if self.summer and moment.dst():
            return self.summer_in_full if in_full else self.summer
        return self.standard_in_full if in_full else self.standard


_ZONES = (
    Zone("UTC", "UTC", "Coordinated Universal Time"),
    Zone("Europe/Lisbon", "WET", "Western European Standard Time", "WEST", "Western European Summer Time"),
    Zone("Europe/London", "GMT", "Greenwich Mean Time", "BST", "British Summer Time"),
    Zone("Europe/Paris", "CET", "Central European Standard Time", "CEST", "Central European Summer Time"),
    Zone("MET", "MET", "Middle Europe Time", "MEST", "Middle Europe Summer Time"),
    Zone("Europe/Bucharest", "EET", "Eastern European Standard Time", "EEST", "Eastern European Summer Time"),
    Zone("Europe/Minsk", "MSK", "Moscow Standard Time"),
    Zone("Europe/Istanbul", "TRT", "Turkey Time"),
    Zone("Asia/Jerusalem", "IST", "Israel Standard Time", "IDT", "Israel Daylight Time"),
    Zone("Asia/Tehran", "IRST", "Iran Standard Time"),
    Zone("Asia/Dubai", "GST", "Gulf Standard Time"),
    Zone("Asia/Karachi", "PKT", "Pakistan Standard Time"),
    Zone("Asia/Kathmandu", "NPT", "Nepal Time"),
    Zone("Asia/Ho_Chi_Minh", "ICT", "Indochina Time"),
    Zone("Asia/Jakarta", "WIB", "Western Indonesia Time"),
    Zone("Asia/Singapore", "SGT", "Singapore Standard Time"),
    Zone("Asia/Kuching", "MYT", "Malaysia Time"),
    Zone("Asia/Hong_Kong", "HKT", "Hong Kong Standard Time"),
    Zone("Asia/Tokyo", "JST", "Japan Standard Time"),
    Zone("Asia/Seoul", "KST", "Korean Standard Time"),
    Zone("Australia/Perth", "AWST", "Australian Western Standard Time"),
    Zone("Australia/Sydney", "AEST", "Australian Eastern Standard Time", "AEDT", "Australian Eastern Daylight Time"),
    Zone("Pacific/Auckland", "NZST", "New Zealand Standard Time", "NZDT", "New Zealand Daylight Time"),
    Zone("Africa/Maseru", "SAST", "South Africa Standard Time"),
    Zone("Africa/Harare", "CAT", "Central Africa Time"),
    Zone("Africa/Addis_Ababa", "EAT", "East Africa Time"),
    Zone("Africa/Lagos", "WAT", "West Africa Standard Time"),
    Zone("America/St_Johns", "NST", "Newfoundland Standard Time", "NDT", "Newfoundland Daylight Time"),
    Zone("America/Halifax", "AST", "Atlantic Standard Time", "ADT", "Atlantic Daylight Time"),
    Zone("America/New_York", "EST", "Eastern Standard Time", "EDT", "Eastern Daylight Time"),
    Zone("America/Chicago", "CST", "Central Standard Time", "CDT", "Central Daylight Time"),
    Zone("America/Denver", "MST", "Mountain Standard Time", "MDT", "Mountain Daylight Time"),
    Zone("America/Los_Angeles", "PST", "Pacific Standard Time", "PDT", "Pacific Daylight Time"),
    Zone("America/Anchorage", "AKST", "Alaska Standard Time", "AKDT", "Alaska Daylight Time"),
    Zone("Pacific/Honolulu", "HST", "Hawaii-Aleutian Standard Time"),
    Zone("America/Sao_Paulo", "BRT", "Brasilia Standard Time"),
    Zone("America/Argentina/Jujuy", "ART", "Argentina Standard Time"),
    Zone("America/Santiago", "CLT", "Chile Standard Time", "CLST", "Chile Summer Time"),
    Zone("America/Bogota", "COT", "Colombia Standard Time"),
    Zone("America/Lima", "PET", "Peru Standard Time"),
    Zone("America/Caracas", "VET", "Venezuela Time"),
    Zone("America/Montevideo", "UYT", "Uruguay Standard Time"),
    Zone("America/La_Paz", "BOT", "Bolivia Time"),
)
# In upper case. A plain GMT is an offset of zero to Java, not London's winter.
ZONE_BY_NAME = {name.upper(): zone for zone in _ZONES for name in zone[1:] if name not in ("", "GMT")}
