#include "core/sql/functions.h"

#include <QStringList>

namespace Tusk {
namespace {

/// Names are separated by white space, and `*` stands for any ending.
class NameList
{
public:
    explicit NameList(const char *names)
    {
        for (const QString &name : QString(names).simplified().split(' ')) {
            if (name.endsWith('*'))
                m_prefixes.append(name.chopped(1));
            else
                m_names.append(name);
        }
    }

    bool contains(const QString &name) const
    {
        return m_names.contains(name) ||
               std::ranges::any_of(m_prefixes, [&](const QString &prefix) { return name.startsWith(prefix); });
    }

private:
    QStringList m_names;
    QStringList m_prefixes;
};

} // namespace

FunctionEffect functionEffect(const QString &name)
{
    static const NameList escaping(R"(
        pg_notify pg_logical_emit_message pg_logical_slot_get_* pg_replication_slot_advance pg_drop_replication_slot
        pg_create_* pg_copy_* pg_sync_replication_slots pg_replication_origin_advance pg_replication_origin_create
        pg_replication_origin_drop pg_replication_origin_session_setup pg_replication_origin_xact_*
        pg_terminate_backend pg_cancel_backend pg_reload_conf pg_rotate_logfile* pg_promote pg_switch_wal
        pg_wal_replay_* pg_backup_* pg_start_backup pg_stop_backup pg_log_* pg_stat_reset* pg_stat_statements_reset
        pg_import_system_collations pg_restore_* pg_clear_* pg_file_* pg_truncate_visibility_map pg_advisory_lock*
        pg_advisory_xact_lock* pg_try_advisory_* heap_force_* brin_summarize_* brin_desummarize_range gin_clean_pending_list
        lo_creat* lo_import lo_export lo_unlink lo_put lo_from_bytea lo_truncate* lowrite
        dblink* query_to_xml* ts_stat ts_rewrite crosstab* connectby xpath_table)");
    static const NameList pure(R"(
        count sum avg min max bool_and bool_or every array_agg string_agg stddev stddev_pop stddev_samp variance mode
        percentile_cont percentile_disc row_number rank dense_rank ntile lag lead first_value last_value nth_value
        abs ceil ceiling floor round trunc sign mod div power sqrt exp ln log width_bucket
        length char_length octet_length lower upper initcap btrim ltrim rtrim lpad rpad left right substr substring
        position strpos overlay replace translate reverse repeat concat concat_ws format split_part starts_with chr ascii
        md5 sha256 encode decode convert_from convert_to quote_ident quote_literal quote_nullable like_escape similar_to_escape
        regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table
        to_char to_number to_date to_timestamp to_hex date_trunc date_part date_bin extract timezone overlaps
        make_date make_interval make_timestamp make_timestamptz generate_series generate_subscripts unnest cardinality
        array_length array_lower array_upper array_position array_append array_cat array_remove array_to_string string_to_array
        to_json to_jsonb row_to_json array_to_json json_agg jsonb_agg json_object_agg jsonb_object_agg json_typeof jsonb_typeof
        json_build_* jsonb_build_* json_array_* jsonb_array_* json_each* jsonb_each* json_extract_path* jsonb_extract_path*
        json_object_keys jsonb_object_keys jsonb_path_* jsonb_pretty jsonb_set jsonb_strip_nulls
        num_nulls num_nonnulls pg_typeof pg_size_pretty pg_size_bytes pg_column_size pg_wal_lsn_diff)");
    static const NameList observing(R"(
        now clock_timestamp statement_timestamp transaction_timestamp age mxid_age random gen_random_uuid pg_sleep*
        version current_setting current_database current_schema current_schemas format_type obj_description col_description
        to_regclass to_regtype has_table_privilege has_column_privilege has_schema_privilege has_database_privilege pg_has_role
        inet_server_addr inet_server_port inet_client_addr pg_backend_pid pg_blocking_pids pg_postmaster_start_time
        pg_conf_load_time pg_is_in_recovery pg_current_wal_* pg_last_wal_* pg_last_xact_replay_timestamp pg_walfile_name*
        pg_get_* pg_stat_get_* pg_ls_* pg_control_* pg_table_is_visible pg_notification_queue_usage
        pg_database_size pg_relation_size pg_table_size pg_indexes_size pg_total_relation_size)");
    if (escaping.contains(name))
        return FunctionEffect::Escapes;
    if (pure.contains(name))
        return FunctionEffect::Pure;
    return observing.contains(name) ? FunctionEffect::Observes : FunctionEffect::Unknown;
}

} // namespace Tusk
